"""Localizers: from a question and a transcript to the span that answers it."""
