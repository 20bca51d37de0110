"""Expressions that device arrays are known to get wrong or refuse. NumPy is the judge."""

import pytest
from comparing import check_code, lines

CLASSICS = """
M[:,None,:]-M[None,:,:]
np.sum(M,axis=1)
M.mean(axis=0)
M@M.T
np.dot(S,S[0])
v[v>2]
v[[0,2]]
v[oob] -> IndexError
v[ix]=0;v
M[:,0].copy()
np.max(M[:,0])
np.sum(v[::2])
np.cumsum(v[::2])
np.dot(v[:3],v) -> ValueError
v[1:-1]+=0.25*(v[2:]-2*v[1:-1]+v[:-2]);v
M[1:-1]+M[2:]
M[0,:]=1;M
v[::2]=0;v
v[::-1]+v
ramp[1:]+=ramp[:-1];ramp
np.diff(v)
S+S.T
S*S.T
M.T.copy()
M.T.ravel()
M.T*2
M.T>3
S[...]=S.T;S
np.stack([v,v],axis=1)
np.concatenate([v,i])
v+=w[:3];v -> ValueError
v==w[:3] -> ValueError
np.maximum(v,w[:3]) -> ValueError
v[0:2]=i[0:2];v
(u-np.min(u))/(np.max(u)-np.min(u))
u/255.0
u+300 -> OverflowError
1-u
u==256
i>0.5
i==0.5
np.sum(u)
np.cumsum(u)
np.sqrt(i)
np.where(v>2,v,w)
np.maximum(i,0.5)
np.std(v)
np.round(v-0.5)
abs(i)
fr.astype(bool).astype(f4)
v.astype('f2')
v*np.float64(2)
v/3
v**0.5
i**0.5
i/2
1/i
i+=0.5;i -> TypeError
i/=2;i -> TypeError
np.histogram(v)
np.sort(v)
np.nonzero(v)
i%3
np.fmod(w,v)
np.cumsum(v)
np.cumsum(b)
np.sum(big>0)
~(v>2)
(v>2)+(v>3)
~b
np.logical_not(v>2)
float(np.sum(v))
np.sum(v).item()
bool(np.sum(v)>3)
np.max(nn)
np.max(e) -> ValueError
np.any(fr[:1])
z*1j
z==z
abs(z)
np.sum(z)
np.sin(v)
np.mean(v)
np.ones(6,f4)+v
np.float32(2)*v
v.tolist()
v.itemsize
v[1]
v.reshape(-1,2)
M.transpose(1,0)
pickle.loads(pickle.dumps(v))
c=copy.copy(v);c+=1;v
"""

TRAPS = """
S==S.T
np.maximum(S,S.T)
M+F
M.T.astype(np.int32)
u>300
u>-1
u[u>7]-u[:4]
i.astype(np.int64)<u.astype(np.uint64)
np.sign(i.astype(np.int64))
i//np.int64([2,3,-2,5,7,-1])
np.int64([2,3,-2,5,7,-1])%(i|1)
i<2**70
v*2**70
np.sum(u16)
np.maximum(v,0)
np.minimum(u,100)
i**2
i**-1 -> ValueError
i//0
i//-2
w%-2
i<<2
v[neg]
v[1:]=v[:-1];v
v[:]=np.arange(6,dtype=np.int32);v
v[:2]=[7,8];v
u[0]=300;u -> OverflowError
v+np.ones(1)
v+[1,2,3,4,5,6]
M[:,:2]
M[::-1,::-2]+1
h*h+1
h.sum()
b&~b|b
b-b -> TypeError
z**2/(z+1)
np.sqrt(z)
z.imag=5;z
int(i[3])
f"{v.sum():.1f}"
bool(v[:1])
bool(v) -> ValueError
3 in v
[float(x) for x in v]
divmod(i,4)
np.modf(w)
np.frexp(w)
copy.deepcopy(F)
e.sum()
e.argmax() -> ValueError
M[:0].sum(axis=0)
M.sum(axis=2) -> IndexError
"""

INDEXING = """
M[[2,0]]
M[:,[3,3,0]]
M[[0,2],[1,3]]
M[[[0],[2]],[1,3]]
M[[0,1],[1,2,3]] -> IndexError
T[:,[0,2],1]
T[[0,1],:,[1,3]]
T[1,:,[0,1]]
T[...,None,[0]]
T[M[:2,:3]>3]
T[:,M>6]
M[b[:3]]
M[b] -> IndexError
M[True]
M[[]]
v[fr] -> IndexError
v[6] -> IndexError
M[0,0,0] -> IndexError
M[M>4]=0;M
M[M>8]=v[:3];M
M[:,[0,3]]=[[1],[2],[3]];M
v[ix]+=1;v
v[ix]=v[:3];v
v[oob]=1;v -> IndexError
v[b]=v;v -> ValueError
"""

FUNCTIONS = """
T.sum(axis=(0,2),keepdims=True)
np.prod(v,initial=2)
M.min(axis=1)
F.argmax()
(-M).argmin(axis=0)
nn.argmin()
u.mean()
M.var(axis=0,ddof=1)
np.var(z)
(M>0).all(axis=1)
np.nanmean(nn)
np.nanmax(nn)
np.average(M,axis=1,weights=row)
np.add.reduce(M)
np.multiply.outer(v,row)
np.add(v,w,out=v,where=b)
np.clip(u,-5,100)
np.round(w/7,2)
np.nan_to_num(nn)
np.isclose(v,v+1e-7)
np.array_equal(M,F)
np.concatenate([M,F],axis=1)
np.vstack([M,row])
np.split(v,3)
np.roll(M,(1,-1),(0,1))
np.diff(M,2,axis=1)
np.tile(row,(2,2))
np.pad(M,1)
np.moveaxis(T,0,-1).reshape(4,-1)
M.reshape(5,-1) -> ValueError
F.ravel("K")
np.flip(M,1)
np.diag(S,-1)
np.triu(M,1)
np.meshgrid(v,row)
np.take(M,[5,-1],axis=1,mode="wrap")
np.take_along_axis(M,M.argmax(1,keepdims=True),1)
np.zeros_like(F,np.int8)
M.view(np.int16)
"""


@pytest.mark.parametrize("code", lines(CLASSICS + TRAPS + INDEXING + FUNCTIONS))
def test_agrees_with_numpy(queue, code):
    check_code(queue, code)
