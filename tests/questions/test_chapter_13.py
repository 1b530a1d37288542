from tests.questions.instances import instances

LEAKS = (
    "mean height",
    "Split the visits",
    "same label",
    "whole file",
    "then split",
    "test accuracy",
)


def test_spotting_leakage():
    for q in instances("spotting_leakage"):
        options = q.parts["leaks"].options
        for option in options:
            assert option.right == any(words in option.text for words in LEAKS)
            assert f"{option.text} **{'Leakage' if option.right else 'No leakage'}" in q.solution
        assert ("visits" in q.statement) == any("visits" in option.text for option in options)
