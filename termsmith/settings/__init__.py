"""Django and Celery settings. Everything that differs between installations comes from the environment."""

from termsmith.settings.accounts import *
from termsmith.settings.api import *
from termsmith.settings.base import *
from termsmith.settings.crawling import *
from termsmith.settings.database import *
from termsmith.settings.job_kinds import *
from termsmith.settings.jobs import *
from termsmith.settings.logs import *
from termsmith.settings.network import *
