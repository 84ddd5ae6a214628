	const_def
	const OVERWORLD
