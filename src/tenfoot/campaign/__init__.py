"""What a referee keeps between games: a campaign's state, the steps that change it, and their store."""
