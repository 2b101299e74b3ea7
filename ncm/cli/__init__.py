"""The command line: options in, one public function called, its result printed."""
