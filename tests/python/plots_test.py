import subprocess
from pathlib import Path
from xml.etree import ElementTree

import kokkr
import matplotlib.pyplot as plt
import numpy as np
import pytest
from ase.build import bulk


@pytest.fixture(scope="module")
def iron(rough):
    return kokkr.scf(bulk("Fe"), exchange={"radius": 5.5}, **rough)


def curves(ax):
    return {line.get_label(): line.get_xydata() for line in ax.lines}


def texts(ax):
    return [ax.get_title(), *(text.get_text() for text in (*ax.texts, *ax.get_legend().texts))]


def drivers_texts(command, result):
    Path("in.toml").write_text(result.input)
    subprocess.run(["kokkr", command, "in.toml", "--plot", "plot.svg"], check=True)
    return [node.text for node in ElementTree.parse("plot.svg").findall(".//{*}text")]


def test_a_dos_is_in_electronvolts_from_the_fermi_level_with_mirrored_spins(iron):
    dos = iron.dos("-4 eV", "2 eV", count=4, broadening="1 eV", precision=0.1)
    (ax,) = dos.plot().axes
    total = curves(ax)["total"]
    values = dos.dos.sum(axis=(2, 3)) / kokkr.RYDBERG
    np.testing.assert_allclose(total[:4], np.c_[[-4, -2, 0, 2], -values[0]], atol=1e-9)
    np.testing.assert_allclose(total[5:9, 1], values[1])
    assert {"Fe d", "estimated error"} < set(texts(ax))
    assert "broadening 1 eV" in ax.texts[0].get_text()
    band = ax.collections[0].get_paths()[1].vertices[:, 1]
    assert band.max() == pytest.approx((values[1] + dos.dos_error[1, :, 0] / kokkr.RYDBERG).max())


def test_the_driver_draws_the_same_and_names_stay_text():
    name = r"$\x<&$"
    result = kokkr.green(
        structure={"lattice": "fcc", "constant": 6.8, "species": name},
        species={name: {"well": -0.5}},
        line={"from": 0.2, "to": 0.6, "count": 3, "broadening": 0.2},
        lmax=1,
    )
    (ax,) = result.plot("plot.png").axes
    assert ax.get_xlabel() == "E - muffin-tin zero (eV)"
    assert {text.replace(r"\$", "$") for text in texts(ax)} < set(drivers_texts("green", result))


def test_neither_a_contour_nor_its_points_pass_for_a_dos():
    keys = {"lmax": 1, "k_mesh": 2}
    contour = kokkr.green(bulk("Al"), contour={"fermi": 0.6, "temperature": 3000}, **keys)
    for result in contour, kokkr.green(bulk("Al"), points=contour.energies, **keys):
        axes = result.plot().axes
        assert axes[1].get_title() == "Energies in the complex plane"
        assert axes[0].lines[0].get_linestyle() == "None"
        shown = texts(axes[0]) + drivers_texts("green", result)
        assert not any("Density of states" in (text or "") for text in shown)


def test_scf_has_its_history_and_its_couplings(iron):
    history, couplings = iron.plot().axes
    assert curves(history)["rms residual"][:, 1] == pytest.approx(
        iron.history.residual * kokkr.RYDBERG
    )
    nearest = [2.87 * 3**0.5 / 2, 1e3 * kokkr.RYDBERG * iron.exchange.j[0]]
    assert curves(couplings)["Fe-Fe"][0] == pytest.approx(nearest)
    own = plt.figure().subplots()
    assert iron.exchange.plot(ax=own) is own.figure
    assert own.get_ylabel() == "J (meV)"
    titles = {"Density of states of Fe", "Convergence", "Exchange couplings"}
    assert titles < set(drivers_texts("scf", iron))


def test_bands_have_their_letters(aluminium):
    (ax,) = aluminium.bands("LGX", points=9, count=3, k_mesh=2).plot().axes
    assert [label.get_text() for label in ax.get_xticklabels()] == ["L", "\u0393", "X"]
    ticks = ax.get_xticks()
    assert ticks[1] / (ticks[2] - ticks[1]) == pytest.approx(3**0.5 / 2)
    with pytest.raises(kokkr.InputError, match="must join some of"):
        aluminium.bands("GH")


def test_a_spectrum_is_drawn_from_its_file():
    Path("in.toml").write_text(
        """
        potential = { harmonic = 1, box = 9 }
        basis.spacing = 0.5
        states.count = 1
        propagation = { kick = [0.01, 0, 0], time_step = 0.1, duration = 20, method = "lanczos" }
        """
    )
    subprocess.run(["kokkr", "propagate", "in.toml", "-o", "out.h5"], check=True)
    result = kokkr.load("out.h5")
    spectrum = curves(result.plot().axes[0])["S"]
    assert spectrum[:, 0] == pytest.approx(result["spectrum/energies"] * kokkr.RYDBERG)
