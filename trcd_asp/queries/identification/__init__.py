"""Whether an effect can be had from observation, and from what."""
