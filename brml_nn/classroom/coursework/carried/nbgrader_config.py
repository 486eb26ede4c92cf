"""Settings of this course. Run nbgrader's commands from the folder that holds this file."""

from pathlib import Path

# How your course platform names the files in its zip of submissions: one of the keys below.
FILE_NAMES = "plain"

# Each pattern is matched from the start of every zip, folder and file name in a submission's path.
PATTERNS = {
    # student-001_anything.ipynb
    "plain": r"(?P<student_id>[^_]+)_",
    # name_12345_67890_anything.ipynb or name_LATE_12345_67890_anything.ipynb
    "canvas": r"[^_]+_(LATE_|late_)?(?P<student_id>\d+)_\d+_",
    # Full Name_12345_assignsubmission_file/anything.ipynb
    "moodle": r"(?P<student_id>.+_\d+)_assignsubmission_file",
    # Title_student-001_attempt_2030-01-31-15-00-00_anything.ipynb
    "blackboard": r".*_(?P<student_id>[^_]+)_attempt_[\d-]+_",
}

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.course_id = "«course_id»"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)

# Seconds for one cell. After that the cell is interrupted and earns nothing, and the next one runs.
c.Execute.timeout = 30

# nbgrader gives a test cell no marks if it writes to stderr, as a harmless NumPy warning does.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = r"(?s)."

c.FileNameCollectorPlugin.named_regexp = PATTERNS[FILE_NAMES]
