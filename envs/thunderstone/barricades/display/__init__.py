"""What a person is shown of Barricades, beyond what Thunderstone shows."""
