"""Layers, which are agar's tabs. A clone is one more view of the same tab."""

import dataclasses

from .._errors import InputError
from ._state import Layer, command, session, state


def _layer(index: int | None) -> Layer:
    if index is None:
        return state().layer
    if not 0 <= index < numlayers():
        raise InputError(f"there is no layer {index}")
    return state().layers[index]


def _is_cloned(layer: Layer) -> bool:
    return sum(other.tab is layer.tab for other in state().layers) > 1


def _keep_view() -> None:
    view = session().ask("view")
    state().layer.view = {"centre": view["centre"], "scale": view["scale"]}


def _show(layer: Layer) -> None:
    if _is_cloned(state().layer):
        _keep_view()
    _enter(layer)


def _enter(layer: Layer) -> None:
    session().change("show_tab", place=state().tabs.index(layer.tab))
    state().layer = layer
    if layer.view:
        session().ask("set_view", **layer.view)
        layer.view = None


def _insert(layer: Layer) -> int:
    state().layers.insert(getlayer() + 1, layer)
    state().layer = layer
    return getlayer()


def _check_room() -> None:
    if numlayers() >= maxlayers():
        raise InputError("no more layers can be added")


def _add(is_copy: bool) -> int:
    _check_room()
    old = state().layer
    if _is_cloned(old):
        _keep_view()
    session().change("add_tab", is_copy=is_copy)
    tab = dataclasses.replace(old.tab, exponent=old.tab.exponent if is_copy else 0, colours={})
    state().tabs.insert(state().tabs.index(old.tab) + 1, tab)
    return _insert(Layer(tab))


@command
def addlayer() -> int:
    index = _add(is_copy=False)
    setname("untitled")
    return index


@command
def duplicate() -> int:
    name, selection = getname(), session().ask("selection")
    index = _add(is_copy=True)
    setname(name)
    session().ask("select", rect=selection)
    return index


@command
def clone() -> int:
    _check_room()
    _keep_view()
    state().layer.name = getname()
    return _insert(Layer(state().layer.tab, state().layer.name))


@command
def dellayer() -> None:
    if numlayers() == 1:
        raise InputError("there is only one layer")
    index, layer = getlayer(), state().layer
    if not _is_cloned(layer):
        session().change("close_tab")
        state().tabs.remove(layer.tab)
    del state().layers[index]
    _enter(state().layers[max(index - 1, 0)])


@command
def movelayer(fromindex: int, toindex: int) -> None:
    layer, layers, tabs = _layer(fromindex), state().layers, state().tabs
    _layer(toindex)
    _show(layer)
    layers.insert(toindex, layers.pop(fromindex))
    place = list(dict.fromkeys(each.tab for each in layers)).index(layer.tab)
    session().ask("move_tab", place=place)
    tabs.insert(place, tabs.pop(tabs.index(layer.tab)))


@command
def setlayer(index: int) -> None:
    if _layer(index) is not state().layer:
        _show(_layer(index))


def getlayer() -> int:
    return state().layers.index(state().layer)


def numlayers() -> int:
    return len(state().layers)


def maxlayers() -> int:
    return 10


@command
def setname(string: str, index: int | None = None) -> None:
    layer, shown = _layer(index), state().layer
    if layer.name is not None:
        layer.name = string
    if layer.tab is not shown.tab:
        _show(layer)
    session().ask("name_tab", name=string)
    if layer.tab is not shown.tab:
        _show(shown)


@command
def getname(index: int | None = None) -> str:
    layer = _layer(index)
    return layer.name or session().ask("tabs")["names"][state().tabs.index(layer.tab)]
