from ordo.cli.documents import Answer, Columns, File, Form, Header, Prose, read_documents
from ordo.cli.ordering import Json, Model, load_orderer, located, print_record


def coherence(
    file: File,
    model: Model = None,
    as_json: Json = False,
    prose: Prose = None,
    form: Form = None,
    columns: Columns = None,
    header: Header = None,
    answer: Answer = None,
) -> None:
    """Score how well each document reads as it stands, from 0 to 1, and name its weakest join."""
    documents = read_documents(file, prose, form, columns, header, answer)
    orderer = load_orderer(model)
    for entry in documents.entries:
        with located(documents, entry):
            found = orderer.coherence(entry.gold)
        if as_json:
            print_record(entry, coherence=found, weakest_join=found.weakest_join, joins=found.joins)
            continue
        print(f"The document at line {entry.line} has coherence {found:.2f}.")
        if join := found.weakest_join:
            print(f"Its weakest join, at {min(found.joins):.2f}:")
            print(*(f"{index:>4}. {entry.gold[index]}" for index in join), sep="\n")
