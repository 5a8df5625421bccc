package main

import "testing"

func TestClientsPredictAreCorrectedAndEndUpInAgreement(t *testing.T) {
	const moves = 200
	m, err := newMatch(2, 0.2)
	defer m.close()
	if err == nil {
		err = m.play(moves)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range m.clients {
		_, player := c.self()
		if player.Done != moves || player.Coins == 0 || c.corrections == 0 || c.Len() >= m.server.Len() || c.deltas >= int(m.server.Tick()) {
			t.Errorf("client %d has %+v, %d corrections, %d of %d entities, and %d of %d deltas",
				c.number, player, c.corrections, c.Len(), m.server.Len(), c.deltas, m.server.Tick())
		}
	}
}
