"""The figures of one rule alone, which the engine works out as a few knobs are turned."""
