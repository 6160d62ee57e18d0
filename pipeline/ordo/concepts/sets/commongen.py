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
"""Those of its train and dev splits, each with the word that was meant."""


def mended(concepts: Sequence[str], references: Sequence[str] = ()) -> list[str]:
    """A real word, such as `singe`, is mended only if a reference has the other in its place."""
    found = list(concepts)
    for place, false in enumerate(map(untagged, concepts)):
        if (true := FALSE_LEMMAS.get(false)) and true not in map(plain, found):
            used = [{x for word in split_words(text) for x in lemmas(word)} for text in references]
            meant = any(true in each and false not in each for each in used)
            if meant or not (readings(false) or any(false in each for each in used)):
                found[place] = found[place].replace(false, true)
    return found
