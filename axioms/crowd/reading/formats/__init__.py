"""The layouts that tools and people give their labels."""

from axioms.crowd.reading.formats import (
    crowdflower,
    doccano,
    label_studio,
    labelbox,
    long,
    peerannot,
    prodigy,
    turk,
    wide,
    zooniverse,
)

# The first that claims a table reads it.
FORMATS = (
    label_studio.LABEL_STUDIO,
    label_studio.LABEL_STUDIO_FLAT,
    prodigy.PRODIGY,
    labelbox.LABELBOX,
    zooniverse.ZOONIVERSE,
    peerannot.PEERANNOT,
    wide.WIDE,
    crowdflower.CROWDFLOWER,
    doccano.DOCCANO,
    turk.TURK,
    long.LONG,
)
