"""A small list and a whole answer, for the tests of reading predictions."""

from helpers.ledger import array, closed, document

from longlist.evaluate.read.predictions import read
from longlist.evaluate.shapes import shape_of

ROW = closed(id="string", town="string", status="string", weight={"type": "number", "title": "Net kg"})
PARCELS = [
    {"id": "P_1", "town": "Ayr & Troon", "status": "failed", "weight": 2.5},
    {"id": "P_2", "town": "Bo'ness", "status": "held | paid", "weight": 11},
    {"id": "P_3", "town": "Fort William", "status": "sent", "weight": 0.75},
]
DOC = document(PARCELS, ROW)
NOTHING = document([], ROW)
MANIFEST = closed(carrier="string", total="number", depots=array(closed(name="string")), parcels=array(ROW))
ROUNDS = closed(carrier="string", vans=array(closed(plate="string", driver="string", parcels=array(ROW))))


def read_manifest(source):
    return read(source, shape_of(MANIFEST, main_list=("parcels",)))


def read_rounds(source):
    return read(source, shape_of(ROUNDS, main_list=("vans", "parcels")))


def named(result, *words):
    return all(any(word in repair for repair in result.repairs) for word in words)
