package kerberos

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"hash"
	"slices"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/crypto/common"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/types"
)

const blockSize = aes.BlockSize

// aesTypes are the only kinds of key in use, in order of preference.
var aesTypes = []int32{
	etypeID.AES256_CTS_HMAC_SHA1_96, etypeID.AES128_CTS_HMAC_SHA1_96,
	etypeID.AES256_CTS_HMAC_SHA384_192, etypeID.AES128_CTS_HMAC_SHA256_128,
}

var zeroIV = make([]byte, blockSize)

// keys are those derived from a session key for one use (RFC 3962 and RFC 8009). Unlike gokrb5,
// which derives them for each message and copies it many times over, they work in place.
type keys struct {
	block             cipher.Block
	integrity, signer hash.Hash
	sumSize           int
	sumsCiphertext    bool
}

func deriveKeys(key types.EncryptionKey, usage uint32) (*keys, error) {
	kind, err := crypto.GetEtype(key.KeyType)
	if err != nil || !slices.Contains(aesTypes, key.KeyType) {
		return nil, errors.New("the session's key is not AES, and hsqld uses no weaker kind; give HBase's principal AES keys")
	}
	encryption, err1 := kind.DeriveKey(key.KeyValue, common.GetUsageKe(usage))
	integrity, err2 := kind.DeriveKey(key.KeyValue, common.GetUsageKi(usage))
	signing, err3 := kind.DeriveKey(key.KeyValue, common.GetUsageKc(usage))
	block, err4 := aes.NewCipher(encryption)
	return &keys{
		block: block, integrity: hmac.New(kind.GetHashFunc(), integrity), signer: hmac.New(kind.GetHashFunc(), signing),
		sumSize: kind.GetHMACBitLength() / 8, sumsCiphertext: key.KeyType >= etypeID.AES128_CTS_HMAC_SHA256_128,
	}, errors.Join(err1, err2, err3, err4)
}

func (k *keys) sum(mac hash.Hash, parts ...[]byte) []byte {
	mac.Reset()
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)[:k.sumSize]
}

// seal appends the encryption of a message, which is its parts joined and is not empty.
func (k *keys) seal(out []byte, parts ...[]byte) []byte {
	start := len(out)
	out = append(out, zeroIV...)
	_, _ = rand.Read(out[start:]) // it never fails
	for _, part := range parts {
		out = append(out, part...)
	}
	text := out[start:]
	if k.sumsCiphertext {
		k.encrypt(text)
		return append(out, k.sum(k.integrity, zeroIV, text)...)
	}
	sum := k.sum(k.integrity, text)
	k.encrypt(text)
	return append(out, sum...)
}

// open decrypts in place, and reports whether the message is as it was sealed.
func (k *keys) open(sealed []byte) ([]byte, bool) {
	end := len(sealed) - k.sumSize
	if end <= blockSize {
		return nil, false
	}
	text := sealed[:end]
	var sum []byte
	if k.sumsCiphertext {
		sum = k.sum(k.integrity, zeroIV, text)
		k.decrypt(text)
	} else {
		k.decrypt(text)
		sum = k.sum(k.integrity, text)
	}
	return text[blockSize:], hmac.Equal(sum, sealed[end:])
}

// cutTail splits off the last block, which may be short, and returns the whole one before it too.
func cutTail(text []byte) (body, last, tail []byte) {
	at := (len(text) - 1) / blockSize * blockSize
	return text[:at], text[at-blockSize : at], text[at:]
}

// encrypt is CBC with ciphertext stealing: the last two blocks change places, and the padding is left out.
func (k *keys) encrypt(text []byte) {
	body, last, tail := cutTail(text)
	cipher.NewCBCEncrypter(k.block, zeroIV).CryptBlocks(body, body)
	stolen := [blockSize]byte(last)
	subtle.XORBytes(last, last, tail)
	k.block.Encrypt(last, last)
	copy(tail, stolen[:])
}

func (k *keys) decrypt(text []byte) {
	body, last, tail := cutTail(text)
	k.block.Decrypt(last, last)
	mixed := [blockSize]byte(last)
	copy(last, tail)
	subtle.XORBytes(tail, tail, mixed[:])
	cipher.NewCBCDecrypter(k.block, zeroIV).CryptBlocks(body, body)
}
