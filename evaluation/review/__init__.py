"""Why games were lost, judged by playouts."""

from .judging import judge
from .playouts import ITS_OWN_MOVE, Playouts, playout_starts, plays_out_quickly
from .report import review
from .verdict import Verdict
