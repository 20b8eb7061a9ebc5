import json
from pathlib import Path

import pytest
from pythia_gym.learn import output
from pythia_gym.learn.cli import main
from pythia_gym.learn.split import split


def write_problems(folder):
    for number in range(10):
        claim = f"(implies (integerp x) (not (equal (* x {number + 3}) {(number + 3) * 7919})))"
        (folder / f"{number}.lisp").write_text(f"(defthm wide {claim})")


def test_the_split_is_seeded_and_keeps_files_whole(tmp_path):
    write_problems(tmp_path)
    train, test = split([tmp_path], 1)
    assert (len(train), len(test), len({*train, *test})) == (7, 3, 10)
    assert split([tmp_path], 1) == (train, test) != split([tmp_path], 2)


def test_a_trained_policy_learns_which_tactic_wins(tmp_path, capsys):
    write_problems(tmp_path)
    flags = [str(tmp_path), "--policy", str(tmp_path / "policy.json"), "--rlimit", "1000000"]
    assert main(["train", *flags]) == 0
    assert json.loads((tmp_path / "policy.json").read_text())["pythia-policy"] == 1
    output.check(tmp_path / "policy.json")
    assert main(["evaluate", *flags]) == 0
    rows = {row.split()[0]: row.split() for row in capsys.readouterr().out.splitlines()}
    assert rows["learned"][1:4] == ["6", "of", "6"]
    assert float(rows["learned"][-1]) < float(rows["random"][-1])


def test_an_empty_folder_is_an_error(tmp_path, capsys):
    assert main(["split", str(tmp_path)]) == 2
    assert "holds no .lisp file" in capsys.readouterr().err


def test_training_replaces_no_file_of_the_users(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    write_problems(tmp_path)
    (tmp_path / "notes.json").write_text("{}")
    (tmp_path / "link.json").symlink_to("0.lisp")
    for path in [tmp_path / name for name in ["notes.json", "link.json", "1.lisp"]]:
        before = path.read_text()
        assert main(["train", str(tmp_path), "--policy", str(path)]) == 2
        assert "is not a policy" in capsys.readouterr().err
        assert path.read_text() == before


def test_a_replaced_policy_keeps_its_mode_and_its_link(tmp_path: Path) -> None:
    policy, link = tmp_path / "policy.json", tmp_path / "link.json"
    link.symlink_to(policy)
    output.write(link, output.OPENING.decode())
    policy.chmod(0o600)
    output.write(link, "new")
    assert (policy.read_text(), policy.stat().st_mode & 0o777) == ("new", 0o600)
    assert link.is_symlink()
    assert len(list(tmp_path.iterdir())) == 2
