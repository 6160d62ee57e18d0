"""These have moved to ordo.workspace."""

from ordo.workspace.find import find_workspace, nearest_workspace
from ordo.workspace.template import TEMPLATE, presets

__all__ = ["TEMPLATE", "find_workspace", "nearest_workspace", "presets"]
