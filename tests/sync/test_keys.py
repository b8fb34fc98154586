from recall_md.sync import keys


def test_spellings_of_one_remote_are_alike():
    urls = ("git@Host:t/shop.git", "https://me:pw@host/t/shop/", "ssh://git@host:22/t/shop")
    assert set(map(keys.normalise, urls)) == {"host/t/shop"}
