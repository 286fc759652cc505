"""Manages the live page's links: the private URLs of the GM, of watchers and of each character.

The *token* in each URL is derived from one secret, which is stored beside the log. To *renew* a
link is to give it a new token, which revokes the old one. `keys.py` derives the tokens.
"""
