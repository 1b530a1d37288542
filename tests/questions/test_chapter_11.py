from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from tests.questions.instances import instances
from tests.questions.solvers import check


def test_spectrum_kernel():
    for q in instances("spectrum_kernel"):
        s, t, k = q.given.values()
        X = CountVectorizer(analyzer="char", ngram_range=(k, k)).fit_transform([s, t]).toarray()
        K = X @ X.T
        check(q.parts["kernel"], K[0, 1], presence=X.all(axis=0).sum(), minimum=X.min(axis=0).sum())
        check(q.parts["own"], K[0, 0], no_squares=len(s) - k + 1, normalised=1)
        cosine = cosine_similarity(X)[0, 1]
        wrong = {"no_root": K[0, 1] / K.diagonal().prod(), "one_length": K[0, 1] / K[0, 0]}
        check(q.parts["normalised"], cosine, **wrong)
