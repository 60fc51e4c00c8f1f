"""Figures for any pretrained model. On its page, they go before those of the same name in `figures/`."""
