"""The wheel that the web edition carries, against the one that the build tool makes."""

import csv
import shutil
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from brml_nn._core.bundled_files import DATA, ROOT, manual_pages
from brml_nn.classroom.site import wheel


def opened(file):
    with ZipFile(file) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    record = contents.pop(f"{wheel.STEM}.dist-info/RECORD").decode()
    return contents, {name: rest for name, *rest in csv.reader(record.splitlines())}


def test_it_holds_what_a_built_wheel_holds(tmp_path):
    (built,) = WheelBuilder(str(ROOT)).build(
        directory=str(tmp_path / "built"), versions=["standard"]
    )
    wheel.write(tmp_path)
    (ours, our_record), (theirs, their_record) = opened(tmp_path / wheel.NAME), opened(built)
    assert built.endswith(wheel.NAME)
    assert (ours.keys(), our_record.keys()) == (theirs.keys(), their_record.keys())
    assert all(ours[f"{wheel.STEM}.dist-info/{name}"] for name in wheel.METADATA)
    for name in (name for name in theirs if name.startswith("brml_nn/")):
        assert (ours[name], our_record[name]) == (theirs[name], their_record[name]), name


def test_a_table_that_is_not_ours_stays_at_home(tmp_path, monkeypatch):
    data = shutil.copytree(DATA, tmp_path / "data")
    (data / "marks.csv").write_text("student,mark\n", encoding="utf-8")
    for name, folder in {
        "ROOT": tmp_path,
        "DATA": data,
        "DOCS": tmp_path,
        "NOTEBOOKS": data,
    }.items():
        monkeypatch.setattr(wheel, name, folder)
    carried = {file.name for file in wheel._files().values()}
    assert "vowels.csv" in carried
    assert "marks.csv" not in carried


def test_the_manual_gives_its_name():
    assert wheel.NAME in manual_pages()["install"].read_text("utf-8")
