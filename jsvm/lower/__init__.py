"""Lowering: turns syntax into generic IR. It is the one stage that knows what syntax means."""
