package hbasesource

import (
	"context"
	"sync"

	"github.com/hsqld/hsqld/internal/usage"
)

// progress tells a statement's account when all tasks of a region are done.
type progress struct {
	account *usage.Account
	mu      sync.Mutex
	left    map[string]int // tasks by region; nil for a single task
}

func (p *progress) start(ctx context.Context, tasks []Task) {
	if p.account = usage.From(ctx); len(tasks) == 1 {
		p.account.Plan(1)
		return
	}
	p.left = map[string]int{}
	for _, task := range tasks {
		p.left[task.Region.Name]++
	}
	p.account.Plan(len(p.left))
}

func (p *progress) finish(task Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.left[task.Region.Name] > 1 {
		p.left[task.Region.Name]--
	} else {
		p.account.Advance(0, 1)
	}
}
