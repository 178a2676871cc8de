"""Golly's `golly` module, over agar's editor. Golly's Help describes each function.

`python -m agar.golly SCRIPT` and the window's Run script make this what `import golly` gives.
"""

from typing import NoReturn

from ._cells import (
    empty,
    evolve,
    getcell,
    getcells,
    getpop,
    getrect,
    hash,
    putcells,
    setcell,
)
from ._control import (
    getalgo,
    getbase,
    getgen,
    getheight,
    getrule,
    getstep,
    getwidth,
    numalgos,
    numstates,
    reset,
    run,
    setalgo,
    setbase,
    setgen,
    setrule,
    setstep,
    step,
)
from ._files import (
    appdir,
    datadir,
    getdir,
    getinfo,
    getpath,
    load,
    new,
    open,
    opendialog,
    os,
    save,
    savedialog,
    setdir,
    store,
)
from ._layers import (
    addlayer,
    clone,
    dellayer,
    duplicate,
    getlayer,
    getname,
    maxlayers,
    movelayer,
    numlayers,
    setlayer,
    setname,
)
from ._lists import join, parse, transform
from ._looks import (
    getcolor,
    getcolors,
    getcursor,
    getoption,
    setcolor,
    setcolors,
    setcursor,
    setoption,
    sound,
)
from ._selection import (
    advance,
    clear,
    copy,
    cut,
    flip,
    getclip,
    getclipstr,
    getselrect,
    paste,
    randfill,
    rotate,
    select,
    setclipstr,
    shrink,
)
from ._user import (
    check,
    doevent,
    dokey,
    error,
    exit,
    getevent,
    getkey,
    getstring,
    getxy,
    note,
    query,
    show,
    warn,
)
from ._view import (
    autoupdate,
    fit,
    fitsel,
    getmag,
    getpos,
    getview,
    setmag,
    setpos,
    setview,
    update,
    visrect,
)


def overlay(*arguments: object) -> NoReturn:
    raise NotImplementedError("agar has no overlay")


ovtable = overlay


def help(*arguments: object) -> NoReturn:
    raise NotImplementedError("agar has no help window for a script's pages")
