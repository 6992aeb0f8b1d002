"""What a client remembers: caches, cooldowns and pacing, over one small store interface."""
