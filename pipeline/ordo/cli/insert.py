from typing import Annotated

import typer

from ordo.cli.documents import Answer, Columns, File, Form, Header, Prose, read_documents
from ordo.cli.ordering import Json, Model, load_orderer, located, print_record
from ordo.errors import OrdoError


def insert(
    sentence: Annotated[str, typer.Argument(help="The new sentence.")],
    file: File,
    model: Model = None,
    as_json: Json = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
) -> None:
    """Find a new sentence's place in each document, and print that a sentence a line."""
    if not sentence.strip():
        raise OrdoError("the new sentence is empty; give it in quotation marks, before the file")
    documents = read_documents(file, prose, form, columns, header, answer)
    orderer = load_orderer(model)
    for number, entry in enumerate(documents.entries):
        with located(documents, entry):
            found = orderer.insert(sentence, entry.gold)
        if as_json:
            place = found.order.index(len(entry.gold))
            print_record(
                entry, position=place, sentences=found.sentences, confidence=found.confidence
            )
        else:
            print(*[""] * bool(number), *found.sentences, sep="\n")
