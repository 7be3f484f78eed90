from .minimising import Fit as Fit
