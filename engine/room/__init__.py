"""Method `room`: both papers joined in one model of talkers in a real room. `fit.py` tells the stages in order."""
