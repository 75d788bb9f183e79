"""Thunderstone's readable view, and the text and pictures made from it."""
