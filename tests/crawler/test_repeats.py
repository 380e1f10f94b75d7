import re
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from crawler import Site
from tests.crawler.web import CHINA, article, paragraphs, path, title

LATELY = datetime.now(CHINA) - timedelta(hours=1)
NOTICE = [f"{n}月起，老用户登录后即可领取会员礼包，邀请好友一同阅读，还能参加每周的抽奖活动。" for n in range(1, 4)]
FLASH = [
    f"{title(0)}。记者正在赶往现场，更多消息请稍后刷新本页面查看。",
    "附近道路已经封闭，请市民绕行，不要围观，以免影响车辆通行。",
]
FULL = [
    "4日上午9时许，东郊的宏达化工有限公司车间发生爆燃事故，造成3人死亡、12人受伤，厂房部分坍塌。",
    "应急管理局称，明火已于11时被扑灭，伤者均已送医救治，生命体征平稳，周边两千名居民已经疏散。",
    "生态环境部门监测显示，空气质量未见异常。省政府已成立调查组，企业负责人已被警方控制，原因仍在核查。",
    "据了解，这家企业去年两次因安全隐患受到处罚，整改之后才恢复生产，当地将对同类工厂开展全面检查。",
]


def report(n):
    return [f"{title(n)}，全文如下。", *paragraphs(n)]


def show(web, texts, headline=None):
    web.publish(len(texts), when=LATELY)
    for n, text in enumerate(texts):
        web.pages[path(n)] = article(n, when=LATELY, text=text).replace(title(n), headline or title(n))


@pytest.mark.parametrize("headline", [None, "关于会员服务升级的重要公告"])
@pytest.mark.parametrize("exclude", [None, re.compile("/video/")])
def test_a_redesign_does_not_replace_stored_bodies_with_its_notice(web, crawl, stored, headline, exclude):
    show(web, [report(n) for n in range(4)])
    crawl(web.home)
    show(web, [NOTICE] * 4, headline)
    [run] = crawl(replace(Site.at(web.home), exclude=exclude)).sites
    assert (run.updated, run.failures) == (0, {"unrelated body": 1, "repeated body": 3})
    assert {each.title: each.text.splitlines() for each in stored()} == {title(n): report(n) for n in range(4)}


@pytest.mark.parametrize(("before", "after"), [(NOTICE, report(0)), (FLASH, FULL)])
def test_a_full_report_replaces_a_notice_or_a_flash(web, crawl, stored, before, after):
    for text in (before, after):
        show(web, [text])
        crawl(web.home)
        assert [each.text.splitlines() for each in stored()] == [text]


def test_a_report_that_stands_under_two_titles_is_corrected_under_both(web, crawl, stored):
    corrected = [*FULL, "更正：受伤的是十一人，特此致歉。"]
    for text in (FULL, corrected):
        show(web, [text, text])
        crawl(web.home)
    assert [each.text.splitlines() for each in stored()] == [corrected, corrected]


def test_new_pages_with_one_title_and_one_body_are_a_collapse(web, crawl):
    crawl(web.publish(20).home)
    for n in range(20, 26):
        web.publish(n + 1).pages[path(n)] = article(n, text=NOTICE).replace(title(n), "关于会员服务升级的重要公告")
        [run] = crawl(web.home).sites
    assert run.collapsed
