from .ledger import Ledger as Ledger
from .ledger import run as run
from .rows import Row as Row
