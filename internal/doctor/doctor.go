// Package doctor tries each step on the way from the flags to a row, and prints a line for each.
// It writes nothing to HBase. Its explanations are the errors that a gateway gives.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/cluster"
	"github.com/hsqld/hsqld/hbasesource/site"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// patience bounds each step.
const patience = 8 * time.Second

// ErrFailed is returned if a step failed. The lines say why.
var ErrFailed = errors.New("a step failed; see the line marked FAIL")

// Run checks the way to a cluster. It stops at a failure on which all later steps depend.
func Run(ctx context.Context, flags site.Flags, out io.Writer) error {
	v := &visit{out: out}
	config, err := flags.Config()
	if v.report("configuration", describe(config), err) {
		v.store = cluster.New(config)
		v.client = hbasesource.NewClient(v.store, hbasesource.Options{RetryBudget: time.Second})
		defer v.client.Close()
		v.checkAll(ctx, config)
	}
	if v.failed {
		return ErrFailed
	}
	return nil
}

type visit struct {
	out    io.Writer
	store  *cluster.Store
	client *hbasesource.Client
	tables []hbasesource.TableName
	failed bool
}

func describe(config cluster.Config) string {
	words := []string{"ZooKeeper at " + strings.Join(config.ZooKeeper, ","), "simple authentication", "no TLS"}
	if len(config.Bootstrap) > 0 {
		words[0] = "the registry at " + strings.Join(config.Bootstrap, ",")
	}
	if k := config.Security.Kerberos; k != nil {
		words[1] = "Kerberos with servers as " + k.RegionServer
	}
	if config.Security.TLS != nil {
		words[2] = "TLS"
	}
	return strings.Join(words, "; ")
}

func (v *visit) report(step, found string, err error) bool {
	verdict := "ok"
	if err != nil {
		verdict, found, v.failed = "FAIL", err.Error(), true
	}
	fmt.Fprintf(v.out, "%-4s  %-14s  %s\n", verdict, step, strings.Map(printable, found))
	return err == nil
}

// printable keeps a server's words from moving the cursor.
func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return '?'
}

type check func(context.Context) (found string, err error)

func attempt(ctx context.Context, try check) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	found, err := try(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("no answer within %v; check that the server runs, and that no firewall hides its port", patience)
	case errors.Is(err, hbasesource.ErrTransient) && !strings.Contains(err.Error(), "; "):
		err = fmt.Errorf("%w; check that the server has started, and that this machine may reach its port", err)
	}
	return found, err
}

func (v *visit) step(ctx context.Context, name string, try check) bool {
	found, err := attempt(ctx, try)
	return v.report(name, found, err)
}

func (v *visit) checkAll(ctx context.Context, config cluster.Config) {
	if k := config.Security.Kerberos; k != nil && !v.step(ctx, "Kerberos login", k.Login.Check) {
		return
	}
	finder := "registry"
	if len(config.Bootstrap) == 0 {
		if finder = "znode"; !v.report("ZooKeeper", "it answers", v.store.CheckZooKeeper()) {
			return
		}
	}
	if !v.step(ctx, finder, v.findMeta) || !v.step(ctx, "hbase:meta", v.readMeta) {
		return
	}
	v.step(ctx, "master", v.askMaster)
	if v.checkServers(ctx) {
		v.step(ctx, "catalog", v.readCatalog)
		v.step(ctx, "read", v.readRow)
	}
}

func (v *visit) findMeta(ctx context.Context) (string, error) {
	address, err := v.store.MetaServer(ctx)
	return "hbase:meta is on " + address, err
}

func (v *visit) readMeta(ctx context.Context) (found string, err error) {
	v.tables, err = v.client.Tables(ctx)
	return fmt.Sprintf("tables: %d", len(v.tables)), err
}

func (v *visit) askMaster(ctx context.Context) (string, error) {
	address, err := v.store.Master(ctx)
	if err != nil {
		return "", err
	}
	names, err := v.store.MasterNamespaces(ctx)
	return fmt.Sprintf("%s; namespaces: %d", address, len(names)), err
}

// checkServers tries all region servers at once.
func (v *visit) checkServers(ctx context.Context) bool {
	var regions []hbasesource.Region
	if _, err := attempt(ctx, func(ctx context.Context) (_ string, err error) {
		regions, err = v.store.Servers(ctx)
		return "", err
	}); err != nil {
		return v.report("region servers", "", err)
	}
	found, errs := make([]string, len(regions)), make([]error, len(regions))
	var group sync.WaitGroup
	for i, region := range regions {
		group.Go(func() {
			found[i], errs[i] = attempt(ctx, func(ctx context.Context) (string, error) { return v.checkServer(ctx, region) })
		})
	}
	group.Wait()
	for i, region := range regions {
		if errs[i] != nil && !strings.Contains(errs[i].Error(), region.Server) {
			errs[i] = fmt.Errorf("%s: %w", region.Server, errs[i])
		}
		v.report("region server", found[i], errs[i])
	}
	return errors.Join(errs...) == nil
}

func (v *visit) checkServer(ctx context.Context, region hbasesource.Region) (string, error) {
	err := v.store.CheckServer(ctx, region)
	found := region.Server + "; " + v.store.Protection(region.Server)
	if errors.Is(err, cluster.ErrTooOld) {
		return found + "; older than HBase 2.4, so only for reading", nil
	}
	return found, err
}

func (v *visit) readCatalog(ctx context.Context) (string, error) {
	_, err := catalog.New(v.client).TableNames(ctx, hbasesource.DefaultNamespace)
	return "hsqld:catalog is readable, or not yet made", err
}

// readRow reads from the first table that it may.
func (v *visit) readRow(ctx context.Context) (string, error) {
	var refused error
	enough := errors.New("one row is enough")
	for _, table := range v.tables {
		if table.Namespace == "hbase" || table.Namespace == "hsqld" {
			continue
		}
		scan := hbasesource.Scan{Table: table, Keys: span.All(), Expect: 1}
		switch err := v.client.ReadAll(ctx, scan, nil, func(hbasesource.Block) error { return enough }); {
		case err == nil || errors.Is(err, enough):
			return "from " + table.String(), nil
		case errors.Is(err, hbasesource.ErrDenied):
			refused = err
		case !errors.Is(err, hbasesource.ErrTableDisabled) && !errors.Is(err, hbasesource.ErrNoTable):
			return "", err
		}
	}
	return "there is no table to read yet", refused
}
