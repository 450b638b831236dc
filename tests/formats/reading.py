"""Reads a file of cases as an import does."""

from sqlassay_server.formats.case_file import CaseFile
from sqlassay_server.formats.input_file import InputFile


def read_cases(content, filename):
    return list(CaseFile(InputFile(content, filename)))
