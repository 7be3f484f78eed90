from .fitting import fit as fit
from .methods import METHODS as METHODS
from .methods import aggregate as aggregate
from .result import Aggregation as Aggregation
from .table import Responses as Responses
