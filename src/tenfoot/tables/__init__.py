"""Random tables: reading them as referees typed them, checking them and rolling on them."""
