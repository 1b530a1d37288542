import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn import preprocessing as pre
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from lecturelib import AllPairs, MulticlassSVM, OneVsAll, SoftSVM, datasets, kernels, project
from lecturelib.project import stored_steps
from lecturelib.project.saved import FORMAT

KEPT = Path(__file__).parent / "saved"
EXAMPLE = datasets.example_file("penguins_field.csv")


def pipeline(scaler, svm, rest=None):
    numbers = make_pipeline(SimpleImputer(), scaler), make_column_selector(dtype_include=float)
    encode = rest or pre.OneHotEncoder(handle_unknown="ignore")
    return make_pipeline(make_column_transformer(numbers, remainder=encode), svm)


MIXED = 2 * kernels.RBF(0.3) * kernels.Linear() + kernels.Polynomial(np.int64(2), 0.1)
MODELS = [
    ("sex", pipeline(pre.StandardScaler(), SoftSVM())),
    ("sex", pipeline(pre.RobustScaler(), SoftSVM(kernel=MIXED), "drop")),
    ("island", pipeline(pre.StandardScaler(), AllPairs(SoftSVM(kernel="rbf")))),
    ("island", pipeline(pre.MinMaxScaler(), OneVsAll(SoftSVM(C=10)))),
    ("island", pipeline(pre.StandardScaler(), MulticlassSVM(bias=True))),
    ("island", pipeline(pre.StandardScaler(), MulticlassSVM(kernel="rbf"))),
    ("island", pipeline(pre.StandardScaler(), MulticlassSVM(kernel=kernels.Polynomial(2)))),
    ("sex", GridSearchCV(pipeline(pre.MinMaxScaler(), SoftSVM()), {"softsvm__C": [1, 9]}, cv=2)),
]


@pytest.mark.parametrize(("label", "model"), MODELS)
def test_a_saved_model_predicts_new_rows_as_the_fitted_one(tmp_path, label, model):
    data = datasets.read_table(EXAMPLE, label)
    model.fit(*data.take(np.arange(0, len(data.y), 3)))
    project.save_model(model, data, tmp_path / "model")

    rng = np.random.default_rng(0)  # shuffled columns put many rows near the boundaries
    new = pd.DataFrame({name: rng.permutation(data.inputs[name]) for name in data.inputs})
    new.iloc[::9, 2] = np.nan
    new.loc[::7, "Species"] = "Emperor"
    new.iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    table = project.load_model(tmp_path / "model").predict_file(tmp_path / "new.csv")
    assert table["predicted"].tolist() == model.predict(new).tolist()
    assert table["predicted"].nunique() > 1
    assert table["missing values"].tolist() == new.isna().sum(axis=1).tolist()


RELEASED = [f"format{n}-{kind}" for n in (1, 2) for kind in ("linear", "kernel", "sparse")]


@pytest.mark.parametrize("name", [*RELEASED, "format2-joint", "format3-features"])
def test_models_saved_by_each_release_predict_as_they_did(name):
    """These files are never made again. The "actual" labels are what each model first predicted."""
    model = project.load_model(KEPT / f"{name}.skops")
    table = model.predict_file(KEPT / f"{name}.txt")
    assert table["predicted"].tolist() == table["actual"].tolist()
    assert sorted(set(table["predicted"])) == model.classes


def test_a_saved_model_names_no_module_that_could_move(tmp_path, table_of):
    data = table_of([0, 1] * 4)
    project.save_model(SoftSVM(kernel="rbf").fit(data.X, data.y), data, tmp_path / "model")
    for path in [tmp_path / "model", *KEPT.glob("*.skops")]:
        with zipfile.ZipFile(path) as archive:
            modules = re.findall(r'"__module__": "(\w+)', archive.read("schema.json").decode())
        assert set(modules) == {"builtins", "numpy"}


def test_a_polynomial_kernel_on_unscaled_columns_keeps_its_digits(tmp_path, table_of):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(18, 80, 300), rng.lognormal(10.5, 0.6, 300).round()])
    data = table_of((pre.scale(X).sum(axis=1) + rng.normal(size=300) > 0).astype(int), X)
    model = SoftSVM(kernel=kernels.Polynomial()).fit(data.X, data.y)
    project.save_model(model, data, tmp_path / "model")
    predicted = project.load_model(tmp_path / "model").predict(data)
    assert predicted.tolist() == model.predict(X).tolist()
    assert np.mean(predicted == data.y) == pytest.approx(0.857, abs=5e-4)


def test_a_model_fitted_on_the_encoded_matrix(tmp_path, table_of):
    data = table_of([True, False] * 10)
    svm = SoftSVM(kernel="rbf").fit(data.X, data.y)
    project.save_model(svm, data, tmp_path / "model")
    saved = project.load_model(tmp_path / "model")
    assert saved.predict(data).tolist() == svm.predict(data.X).tolist()
    (tmp_path / "gap.csv").write_text("x0,x1,predicted\n1.5,,old\n", encoding="utf-8")
    with pytest.raises(ValueError, match="SimpleImputer"):
        saved.predict_file(tmp_path / "gap.csv")
    with pytest.raises(ValueError, match="predict_file"):
        saved.predict(table_of(["a", "b"] * 10))
    with pytest.raises(FileExistsError):
        project.save_model(svm, data, tmp_path / "model")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (make_pipeline(PCA(), SoftSVM()), r"Cannot save PCA\(\)"),
        (SoftSVM(kernel=lambda A, B: A @ B.T), "Cannot save Function"),
        (make_pipeline(SimpleImputer(missing_values=-50), SoftSVM()), "Cannot save SimpleImputer"),
        (make_pipeline(SimpleImputer(missing_values=-1), SoftSVM()), "Cannot save SimpleImputer"),
        (make_pipeline(pre.OneHotEncoder(drop=np.array([2])), SoftSVM()), "Cannot save OneHot"),
    ],
)
def test_what_cannot_be_stored_faithfully_is_refused(tmp_path, table_of, model, message):
    data = table_of([0, 1, 1] * 6, [[0.5], [2], [-50]] * 6)
    with pytest.raises(ValueError, match=message):
        project.save_model(model.fit(data.X, data.y), data, tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_stored_numbers_that_predict_otherwise_are_refused(tmp_path, table_of, monkeypatch):
    data = table_of([0, 1] * 4, [[-1.5], [1.5]] * 4)
    backwards = {"kind": "linear", "w": np.array([-1.0]), "b": np.array(0.0)}
    monkeypatch.setattr(stored_steps, "describe", lambda model: backwards)
    with pytest.raises(ValueError, match="would not predict"):
        project.save_model(SoftSVM().fit(data.X, data.y), data, tmp_path / "model")
    assert not (tmp_path / "model").exists()


def scaled(*columns, **options):
    parts = [(f"part{i}", pre.MaxAbsScaler(), each) for i, each in enumerate(columns)]
    return ColumnTransformer(parts, **options)


@pytest.mark.parametrize(
    ("prepare", "columns"),
    [
        (scaled([2, 0], remainder="passthrough"), None),
        (scaled(slice(1, None), []), None),
        (scaled([True, False, True], [-2]), None),
        (scaled((2, 0)), None),
        (scaled(slice("x0", "x1")), ["x0", "x1", "x2"]),
        (scaled([0], [1, 2], transformer_weights={"part0": 1.01, "part1": 0.5}), None),
        (scaled([0], [1, 2], transformer_weights={"part0": 0}), None),
        (scaled(["x0"], ["x2"]), ["x2", "x1", "x0"]),
        (pre.StandardScaler(), ["x2", "x0"]),
    ],
)
def test_each_way_to_pick_columns_gives_the_same_scores(tmp_path, table_of, prepare, columns):
    X = np.random.default_rng(0).normal(size=(40, 3))
    data = table_of((X.sum(axis=1) > 0).astype(int), X)
    own = data.X if columns is None else data.inputs[columns]
    model = make_pipeline(prepare, None, SoftSVM()).fit(own, data.y)
    project.save_model(model, data, tmp_path / "model")
    scores = stored_steps._apply(project.load_model(tmp_path / "model")._steps, data.X)
    np.testing.assert_allclose(scores, model.decision_function(own), atol=1e-12)


def test_columns_of_a_sparse_file(tmp_path):
    data = datasets.read_table(KEPT / "format1-sparse.txt")
    model = make_pipeline(scaled([1], remainder="passthrough"), SoftSVM()).fit(data.X, data.y > 0)
    project.save_model(model, data, tmp_path / "model")
    predicted = project.load_model(tmp_path / "model").predict(data)
    assert predicted.tolist() == model.predict(data.X).tolist()


def test_a_path_in_the_home_folder_opens_as_it_was_saved(tmp_path, table_of, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    data = table_of([0, 1] * 4)
    project.save_model(SoftSVM().fit(data.X, data.y), data, "~/model")
    assert project.load_model("~/model").classes == [0, 1]


def test_an_unfitted_model_is_refused(tmp_path, table_of):
    with pytest.raises(NotFittedError):
        project.save_model(SoftSVM(), table_of([0, 1]), tmp_path / "model")


def test_foreign_damaged_and_newer_files_are_refused(tmp_path):
    good, path = (KEPT / "format1-linear.skops").read_bytes(), tmp_path / "model"
    for content in (b"a,b\n", good[:-40], skops.io.dumps([1]), skops.io.dumps(SoftSVM())):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a file from save_model"):
            project.load_model(path)
    skops.io.dump(skops.io.loads(good) | {"format": FORMAT + 1}, path)
    with pytest.raises(ValueError, match="Upgrade lecturelib"):
        project.load_model(path)


@pytest.mark.parametrize("scaler", [pre.MinMaxScaler, pre.MaxAbsScaler])
def test_a_scaler_that_clips_is_refused(tmp_path, table_of, scaler):
    if "clip" not in scaler().get_params():
        pytest.skip("this scikit-learn cannot clip here")
    data = table_of([0, 1, 1] * 6, [[0.5], [2], [3]] * 6)
    model = make_pipeline(scaler(clip=True), SoftSVM()).fit(data.X, data.y)
    with pytest.raises(ValueError, match="without clip"):
        project.save_model(model, data, tmp_path / "model")


def test_each_saved_run_gets_a_folder_and_a_refused_model_leaves_none(tmp_path, table_of):
    data, runs = table_of(["a", "b"] * 10), tmp_path / "runs"
    runs.mkdir()
    with pytest.raises(NotFittedError):
        project.save_run(SoftSVM(), data, {}, runs)
    assert not list(runs.iterdir())

    model = SoftSVM().fit(data.X, data.y)
    first, second = (project.save_run(model, data, {"try": n}, runs) for n in (1, 2))
    for n, folder in enumerate([first, second], start=1):
        report = (folder / "report.txt").read_text(encoding="utf-8")
        assert report.splitlines() == [f"path: {tmp_path / 'data.csv'}", "label: y", f"try: {n}"]
        assert project.load_model(folder / "model.skops").classes == ["a", "b"]
