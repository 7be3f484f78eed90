from .errors import DomainError as DomainError
from .errors import FormulaError as FormulaError
from .errors import InputError as InputError
from .errors import InvalidCertificate as InvalidCertificate
from .objective import Objective as Objective
