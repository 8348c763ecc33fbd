package checkpoint

import (
	"encoding/json/jsontext"
	"testing"
)

func TestSimulatedDataIsKnownByItsConfig(t *testing.T) {
	const simulated, read = `{"noise": 0.1, "simulate": {"modes": 8}}`, `{"file": "a.csv"}`
	of := func(hash, data string) Header {
		return Header{DataHash: hash, Settings: map[string]string{}, Origin: jsontext.Value(`{"config": {"data": ` + data + `}}`)}
	}
	for _, c := range []struct {
		was, is string
		same    bool
	}{
		{simulated, `{"simulate": {"modes": 8}, "noise": 0.1}`, true},
		{simulated, `{"simulate": {"modes": 8}, "noise": 0.2}`, false},
		{simulated, `{"simulate": {"modes": 6}, "noise": 0.1}`, false},
		{simulated, read, false},
		{read, simulated, false},
		{read, read, false},
	} {
		if change := of("sha256:1", c.was).Change(of("sha256:2", c.is)); (change == "") != c.same {
			t.Errorf("from %s to %s: %q", c.was, c.is, change)
		}
	}
}
