"""Questions on chapter 13: your own data."""

from random import Random

from lecturelib.questions import Choices, Question, question

# A stage of a project: a safe way to do it, a way that leaks, and the reason for each verdict.
_STAGES = {
    "units": (
        "Before the split, convert all the heights from inches to metres.",
        "Before the split, subtract the mean height of all the rows from each height.",
        "The conversion uses a fixed number, and learns nothing from the data.",
        "The mean depends on the test rows.",
    ),
    "split": (
        "Split at random by patient, so that all the visits of a patient stay together.",
        "Split the visits at random, so that each visit has the same chance to be a test row.",
        "The test patients are new to the model, as future patients will be.",
        "Visits of one patient are alike, and now appear on both sides of the split.",
    ),
    "missing": (
        "Fill missing values in both sets with the medians of the training rows.",
        "In both sets, fill a row's missing values with medians of rows with the same label.",
        "The test rows are changed, but they do not influence the medians.",
        "The value that is filled into a test row depends on its label.",
    ),
    "features": (
        "Keep the 20 features that are most correlated with the label in the training rows.",
        "Keep the 20 features that are most correlated with the label in the whole file.",
        "Only the training labels influence the choice of features.",
        "The test labels influence the choice of features.",
    ),
    "balance": (
        "Make copies of rows of the smaller class after the split, in the training set.",
        "Make copies of rows of the smaller class, and then split all the rows at random.",
        "No copy reaches the test set.",
        "A test row can have an exact copy in the training set.",
    ),
    "tuning": (
        "Try 50 values of $C$, and keep the best by cross-validation on the training set.",
        "Train with 3 values of $C$, and keep the model with the highest test accuracy.",
        "The test set has no part in the choice, however many values are tried.",
        "The test set takes part in choosing the model.",
    ),
}


@question(
    "Checking a project", chapter=13, section="Data leakage and pipelines", minutes=3, points=3
)
def spotting_leakage(r: Random) -> Question:
    # Both of these stages say how the rows are split, so a plan has only one of them.
    left_out = r.choice(["split", "balance"])
    stages = [name for name in _STAGES if name != left_out]
    leaking = r.sample(stages, r.randint(1, 3))
    plan = [(_STAGES[name], name in leaking) for name in stages]
    hint = "Could a test row, its label or a near copy of it influence the model through this step?"
    verdicts = "\n".join(
        f"- {stage[leaks]} **{'Leakage' if leaks else 'No leakage'}.** {stage[2 + leaks]}"
        for stage, leaks in plan
    )
    rows = "several visits of each patient" if "split" in stages else "one row for each patient"
    return Question(
        statement=f"""
            A hospital's file has {rows}. A student splits it into a training set and a test set,
            and trains an SVM. The test accuracy is meant to estimate the accuracy on new patients.
        """,
        parts={
            "leaks": Choices(
                "Which of these steps cause data leakage, even a small amount?",
                {stage[leaks]: hint for stage, leaks in plan},
                [stage[1] for stage, leaks in plan if leaks],
            )
        },
        solution=f"""
            A step leaks if information about the test patients influences how the model is built,
            or if a test label influences the model's input.

            {verdicts}
        """,
    )
