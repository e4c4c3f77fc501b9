from .errors import InputError as InputError
from .errors import LimitError as LimitError
from .errors import TrcdError as TrcdError
from .model.loading import load_model as load_model
from .model.model import Model as Model
from .model.paths import Dependency as Dependency
from .model.paths import Variable as Variable
from .model.schema import Schema as Schema
