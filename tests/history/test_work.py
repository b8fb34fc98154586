import pytest

from recall_md.history.work import overlaps, work_in


@pytest.mark.parametrize(
    ("one", "other", "is_the_same"),
    [
        ("pytest", "pytest tests", True),
        ("python app.py", "cd web && python3.12 app.py | tail", True),
        ("npm test", "npm run test", True),
        ("npm run build", "npm run test", False),
        ("git push", "git -C api commit", False),
        ("ls build", "ls build", False),
    ],
)
def test_two_runs_of_the_same_work(one, other, is_the_same):
    assert overlaps(work_in(one), work_in(other)) is is_the_same
