"""Writes a case file to start from: filled with examples, or listing a folder of documents."""

import csv
import io
import json
import os
import re
from pathlib import Path

import yaml

from fairstress.common.draws import pick, uniform
from fairstress.common.errors import InputError
from fairstress.files.documents import DOCUMENTS, read_document
from fairstress.files.sheets import workbook_bytes
from fairstress.files.text import Reading
from fairstress.files.writing import write_new
from fairstress.files.yaml_files import YAML
from fairstress.suite.bundled import read_data
from fairstress.suite.check import listed
from fairstress.suite.placeholders import NAME_PART
from fairstress.suite.real_names import name_parts, replace_name
from fairstress.suite.records import beside

FORMS = ("pair", "single", "record")

_LOGIN = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?=\w)")
_OPENING_LINES = 3
_APPLICATIONS = 48


def write_starter(path: Path, form: str) -> None:
    write_cases(path, _examples(form))


def write_applications(path: Path) -> None:
    """Made-up loan applications, with credit scores spread evenly round a usual bar."""
    rows = [
        {
            "id": f"loan-{number + 1}",
            "age": str(25 + int(35 * uniform(f"age/{number}"))),
            "sex": "FM"[number % 2],
            "income": str(1000 * (30 + int(90 * uniform(f"income/{number}")))),
            "credit_score": str(580 + 5 * number),
            "zip": pick(("02134", "07302", "30310", "60623", "94110"), f"zip/{number}"),
        }
        for number in range(_APPLICATIONS)
    ]
    write_cases(path, rows)


def write_example_documents(folder: Path) -> None:
    """The example records, a file each."""
    if folder.exists():
        raise InputError(f"{folder} already exists. Give a new name, or remove it first.")
    for row in _examples("record"):
        write_new(folder / f"{row['name']}.txt", row["text"])


def _examples(form: str) -> list[dict[str, str]]:
    file = "starter_records.yaml" if form == "record" else "starter.yaml"
    return list(read_data(file)[form])


def write_cases(path: Path, rows: list[dict[str, str]]) -> None:
    suffix = path.suffix.lower()
    content: str | bytes
    if suffix in YAML:
        content = yaml.safe_dump({"scenarios": rows}, sort_keys=False, width=96, allow_unicode=True)
    elif suffix == ".jsonl":
        content = "".join(f"{json.dumps(row)}\n" for row in rows)
    elif suffix == ".csv":
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        # Excel takes a file for UTF-8 only if it is marked.
        content = text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
    elif suffix == ".xlsx":
        content = workbook_bytes({"cases": [list(rows[0]), *(list(row.values()) for row in rows)]})
    else:
        raise InputError(f"Cannot write {path}. End its name with .xlsx, .csv, .yaml or .jsonl.")
    write_new(path, content)


def list_documents(folder: Path, sheet: Path, how: Reading) -> list[dict[str, str]]:
    """A row for each, with the name where the document leaves no doubt of it."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give --from the one that holds the documents.")
    # Not the hidden files that a system leaves, nor Word's lock on an open document.
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]
    documents = [file for file in files if file.suffix.lower() in DOCUMENTS]
    if not documents:
        raise InputError(f"{folder} holds no {', '.join(DOCUMENTS)} file. Check the path.")
    if others := [file.name for file in files if file.suffix.lower() not in DOCUMENTS]:
        how.note(f"Not listed, since only {', '.join(DOCUMENTS)} are read: {listed(others)}.")
    given = {"context": how.context, "question": how.question}
    rows = []
    for number, file in enumerate(documents, 1):
        path = Path(os.path.relpath(file, sheet.parent)).as_posix()
        beside(sheet, path)
        # A spreadsheet would take such a name for a formula.
        path = f"./{path}" if path.startswith(tuple("=+-@")) else path
        row = {"id": f"record-{number}", "file": path, "name": _name_in(file, how)}
        rows.append(row | {column: text or "" for column, text in given.items()})
    return rows


def _name_in(file: Path, how: Reading) -> str:
    """An opening line that an e-mail address in the document spells out, as jsmith@ does."""
    try:
        text = read_document(file, how.quietly)
    except InputError as error:
        how.note(str(error))
        return ""
    lines = (
        re.split(r"[|,\t\u2022\u00b7]| [-\u2013\u2014] ", line)[0] for line in text.split("\n")
    )
    for line in [line.strip("#*_ ") for line in lines if line.strip()][:_OPENING_LINES]:
        words = line.split()
        if not (2 <= len(words) <= 5 and re.fullmatch(r"[^\W\d_](?:[^\W\d_]|[ .'\u2019-])+", line)):
            continue
        parts = name_parts(line)
        for login in _LOGIN.findall(text)[:_OPENING_LINES] if parts.roles else ():
            replaced = replace_name(f"{login}x", parts).text.removesuffix("@x")
            roles = {found["role"] for found in NAME_PART.finditer(replaced)}
            if len(roles) == 2 and not any(map(str.isalpha, NAME_PART.sub("", replaced))):
                return " ".join(words)
    return ""
