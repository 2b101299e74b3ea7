"""Work in fixed shards: pure functions from a shard and a model to counts, summed in the order of the shards."""
