"""`make install`, the tarball and the .deb, each used somewhere else than it was made for."""

import re
import shlex
import shutil

import pytest
from routes import BUILD, PACKAGES, SOURCE, consumer, files_in, require, run, the

TREES = ["installed", "tarball", "deb"]


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    return tmp_path_factory.mktemp("trees") / "a place"


def package(generator, pattern, place):
    if not PACKAGES:
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", place)
    return the(PACKAGES or place, pattern)


@pytest.fixture(scope="module")
def installed(place):
    run("cmake", "--install", BUILD, "--prefix", place / "first")
    return (place / "first").rename(place / "moved")


@pytest.fixture(scope="module")
def tarball(place):
    place.mkdir(exist_ok=True)
    run("tar", "-C", place, "-xf", package("TGZ", "anycl-*-linux-*.tar.gz", place))
    return the(place, "anycl-*-linux-*/")


@pytest.fixture(scope="module")
def deb(place):
    require("dpkg-shlibdeps")
    place.mkdir(exist_ok=True)
    run("dpkg-deb", "--raw-extract", package("DEB", "*.deb", place), place / "root")
    return place / "root/usr"


@pytest.fixture(params=TREES)
def tree(request):
    return request.getfixturevalue(request.param)


def test_the_command_works(tree, machine):
    machine.check_command(tree / "bin/anycl")


def trees(*quick):
    """Compiling takes seconds, so only `make test-packages` builds each program on every tree."""
    return pytest.mark.parametrize("tree", TREES if PACKAGES else quick, indirect=True)


@trees("installed", "deb")
def test_a_cmake_project_finds_it(tree, folder, machine):
    build = consumer(folder / "user", f"-DCMAKE_PREFIX_PATH={tree}")
    assert f"anycl_DIR:PATH={tree}/" in (build / "CMakeCache.txt").read_text()
    run("cmake", "--build", build)
    machine.check_copy(build / "copy")


@trees("tarball")
def test_pkg_config_finds_it(tree, folder, machine):
    require("pkg-config")
    flags = machine.run(
        "pkg-config", "--cflags", "--libs", "anycl", PKG_CONFIG_LIBDIR=str(tree / "lib/pkgconfig")
    )
    assert shlex.split(flags)[0].startswith(f"-I{tree}/")
    run("c++", "-std=c++20", SOURCE / "examples/copy.cpp", *shlex.split(flags), "-o", folder / "a")
    machine.check_copy(folder / "a", LD_LIBRARY_PATH=str(tree / "lib"))


def test_the_loader_stays_out_of_the_linkers_way(tree):
    assert {path.parent for path in tree.rglob("libOpenCL*")} == {tree / "lib/anycl"}
    assert (tree / "lib/anycl/libOpenCL.so").samefile(tree / "lib/anycl/libOpenCL.so.1")
    for file in (tree / "bin/anycl", tree / "lib/libanycl.so"):
        assert not re.search("OpenCL|PATH", run("readelf", "--dynamic", file))
        assert not re.search(" cl[A-Z]", run("nm", "--dynamic", file))


def test_the_tarball_is_an_installation(tarball, installed):
    assert files_in(tarball) == files_in(installed)
    assert files_in(installed / "share") >= {
        "man/man1/anycl.1",
        "bash-completion/completions/anycl",
        "fish/vendor_completions.d/anycl.fish",
        "zsh/site-functions/_anycl",
        "doc/anycl/docs/loader.md",
    }


def test_the_deb_has_debians_layout(deb, installed):
    assert files_in(deb) - files_in(installed) == {
        "share/doc/anycl/copyright",
        "share/man/man1/anycl.1.gz",
        "share/zsh/vendor-completions/_anycl",
    }
    assert len(files_in(deb)) == len(files_in(installed)) + 1
    assert {path.name for path in deb.parent.iterdir()} == {"DEBIAN", "usr"}


def test_the_deb_neither_needs_nor_offers_a_loader(deb):
    control = deb.parent / "DEBIAN"
    fields = dict(re.findall(r"^(\S+): (.*)", (control / "control").read_text(), re.MULTILINE))
    depends = {entry.split()[0] for entry in fields["Depends"].split(",")}
    assert depends - {"opencl-c-headers"} == {"libc6", "libgcc-s1", "libstdc++6"}
    assert not fields.keys() & {"Provides", "Conflicts", "Replaces"}
    for name in files_in(control) - {"control", "md5sums"}:
        assert not re.search("OpenCL|ld.so.conf|lib/anycl", (control / name).read_text())


def test_ldconfig_leaves_the_loaders_links_alone(installed, folder):
    copy = shutil.copytree(installed / "lib/anycl", folder / "anycl", symlinks=True)
    run("/sbin/ldconfig", "-n", copy)
    assert (copy / "libOpenCL.so").samefile(copy / "libOpenCL.so.1")


def test_an_application_can_carry_the_loader(installed, folder, machine):
    (folder / "lib").mkdir()
    for name in ("libOpenCL.so.1", "anycl-probe"):
        shutil.copy(installed / "lib/anycl" / name, folder / "lib")
    application = shutil.copy(shutil.which("clinfo"), folder)
    run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/lib", application)
    assert "Portable Computing Language" in machine.run(application, "-l")
