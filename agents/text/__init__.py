"""Language models as agents."""

from .agent import Answer, ReplyError, TextAgent
from .chat import chat_agent, chat_label, is_chat
from .kept_replies import KeptReplies
