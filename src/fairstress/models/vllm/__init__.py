"""Models on GPUs, through vLLM in this process."""
