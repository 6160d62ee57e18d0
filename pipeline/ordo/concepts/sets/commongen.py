"""CommonGen's false lemmas: its lemmatiser made `sle` of "sled", and `singe` of "singing"."""

import re
from collections.abc import Sequence

from ordo.concepts.words.alignment import split_words
from ordo.concepts.words.lexicon import lemmas, plain, readings, untagged

_LISTED = """
    alm:alms appetize:appetizing billiard:billiards binocular:binoculars bobsle:bobsled
    boee:boeing bricke:brick bunche:bunch ceile:ceiling christma:christmas cle:cling
    coffere:coffered cosmo:cosmos crosse:cross electronic:electronics freestande:freestanding
    furnishing:furnishings her:hers indoor:indoors inne:inning iri:iris jean:jeans
    multicolore:multicolored nonlive:nonliving oncome:oncoming outskirt:outskirts
    overall:overalls pende:pending plier:pliers politic:politics preppe:prep purebre:purebred
    rhinocero:rhinoceros singe:sing sle:sled specie:species staman:stamen sterle:sterling
    subspecie:subspecies surrounding:surroundings tattere:tattered texte:text
    thanksgive:thanksgiving tiere:tiered tight:tights trelli:trellis tricep:triceps tufte:tufted
    tweezer:tweezers woode:wooded
"""
FALSE_LEMMAS: dict[str, str] = dict(re.findall(r"(\w+):(\w+)", _LISTED))
"""The false lemmas of its train and dev splits, each with the word that was meant."""


def mended(concepts: Sequence[str], references: Sequence[str] = ()) -> list[str]:
    """Replace each false lemma with the word that was meant, unless the set has that already."""
    result = list(concepts)
    for index, lemma in enumerate(map(untagged, concepts)):
        meant = FALSE_LEMMAS.get(lemma)
        if meant and meant not in map(plain, result) and _is_false(lemma, meant, references):
            result[index] = result[index].replace(lemma, meant)
    return result


def _is_false(lemma: str, meant: str, references: Sequence[str]) -> bool:
    """A real word, such as `singe`, is false only if a reference has the other in its place."""
    lemmas_by_reference = [
        set().union(*map(lemmas, split_words(reference))) for reference in references
    ]
    if any(meant in used and lemma not in used for used in lemmas_by_reference):
        return True
    return not readings(lemma) and not any(lemma in used for used in lemmas_by_reference)
