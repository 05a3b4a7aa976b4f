"""Many fights: simulation, comparison, sweeps, forecasts and advice."""
